int hoard(void) {
  static _Thread_local int calls;
  return ++calls;
}
