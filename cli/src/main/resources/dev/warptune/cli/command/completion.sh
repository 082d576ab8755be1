# What can follow "COMMAND -", "COMMAND --OPTION" or "COMMAND POSITION": words, or @ and a kind of word.
_warptune_table() {
  case $1 in
    # TABLE
  esac
}

# Takes the program, the finished words and the one being typed. Prints @FILE, or candidates a line each.
_warptune_candidates() {
  local program=$1 command='' option='' position=0 words
  local -a where campaign
  shift
  while [ $# -gt 1 ]; do
    if [ -n "$option" ]; then
      case $option in --data | --server | --token-file) where+=("$option" "${1/#\~/$HOME}") ;; esac
      option=
    else
      case $1 in
        --data=* | --server=* | --token-file=*) where+=("$1") ;;
        -*) [ -z "$(_warptune_table "$command $1")" ] || option=$1 ;;
        *)
          if [ -z "$command" ]; then
            command=$1
          else
            [ $position -gt 0 ] || campaign=(--of "$1")
            position=$((position + 1))
          fi
          ;;
      esac
    fi
    shift
  done
  [ -n "$option" ] || case $1 in --*=*) option=${1%%=*} ;; -*) option=- ;; esac
  words=$(_warptune_table "$command ${option:-$position}")
  case $words in
    @FILE) echo @FILE ;;
    @ANY | '') ;;
    @*) "${program/#\~/$HOME}" completion --values "${words#@}" "${campaign[@]}" "${where[@]}" 2>/dev/null ;;
    *) echo "$words" | tr ' ' '\n' ;;
  esac
}
