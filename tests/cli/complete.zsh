# zsh -f complete.zsh FUNCTIONS BIN WORD...: prints what Tab offers after `listcheck WORD...`.
# Completion only runs in the line editor, so this types into a second zsh on a pseudo-terminal.
zmodload zsh/zpty
zpty shell zsh -f -i
zpty -w shell "fpath=(${(q)1} \$fpath); path=(${(q)2} \$path); autoload compinit; compinit -u -D"
zpty -w shell 'compadd() {
  if [[ ${@[1,(i)(-|--)]} == *-(O|A|D)\ * ]]; then builtin compadd "$@"; return; fi
  local -a found; builtin compadd -O found "$@"; print -l -- "" "offers:"$^found; builtin compadd "$@"
}; finish() { print -l "" "offers"-end }; comppostfuncs=(finish)'
zpty -w -n shell "listcheck ${@[3,-1]}"$'\t'
zpty -r shell shown '*offers-end*'
zpty -d shell
print -l -- ${${(M)${(f)shown//$'\r'}:#offers:?*}#offers:}
