#compdef warptune
# Completion of warptune for zsh. Load it with: source <(warptune completion zsh), or save it as _warptune in $fpath.

# SHARED

_warptune() {
  local -a candidates
  candidates=(${(f)"$(_warptune_candidates "${(@Q)words[1,CURRENT]}")"})
  [[ $PREFIX != --*=* ]] || compset -P 1 '*='
  if [[ $candidates[1] == @FILE ]]; then
    _files
  else
    compadd -S '' -- ${(M)candidates:#*:}
    compadd -- ${candidates:#*:}
  fi
}

if [[ $funcstack[1] == _warptune ]]; then
  _warptune "$@"
else
  (( $+functions[compdef] )) || { autoload -Uz compinit && compinit }
  compdef _warptune warptune
fi
