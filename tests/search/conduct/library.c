static unsigned hidden;
static _Thread_local unsigned of_thread;
unsigned exported_counter;

unsigned* library_counter(void) { return &hidden; }
unsigned* library_thread_counter(void) { return &of_thread; }
