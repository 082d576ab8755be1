# Usage: press-tab.zsh SHELL LAUNCHER LINE... Types each line, Tab and Enter, and keeps the last word in ./completed.
zmodload zsh/zpty
export HOME=$PWD TERM=dumb LAUNCHER=$2
cat >setup <<'END'
warptune() {
  case $1 in
    completion) "$LAUNCHER" "$@" ;;
    *) printf '%s\n' "${@: -1}" >>completed ;;
  esac
}
[ -z "$ZSH_VERSION" ] || { autoload -Uz compinit && compinit -u -D; }
source ./script
END
[[ $1 == zsh ]] && zpty shell zsh -fi || zpty shell bash --norc -i
shift 2
# Keys that come before the prompt would meet a terminal that is not yet in the line editor's hands.
enter() {
  zpty -w shell "$1"
  zpty -r shell seen '*READY>*'
}
enter 'source ./setup; PS1=READY\>'
for line in "$@"; do enter "warptune $line"$'\t'; done
zpty -d shell
