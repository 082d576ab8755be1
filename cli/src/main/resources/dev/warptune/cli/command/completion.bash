# Completion of warptune for bash. Load it with: source <(warptune completion bash)

# SHARED

_warptune() {
  local line=${COMP_LINE:0:COMP_POINT} quote split typed candidate kept
  local -a words
  # Bash also splits words at = and :, so they are split anew here, by xargs, which expands nothing.
  for quote in '' '"' "'"; do
    split=$(printf '%s' "${line}_$quote" | xargs printf '%s\n' 2>/dev/null) && break
  done
  mapfile -t words <<<"${split%_}."
  words[-1]=${words[-1]%.}
  typed=${words[-1]}
  [[ $typed != --*=* ]] || typed=${typed#*=}
  # What is before its last = or : stays on the line.
  kept=${typed%"${typed##*[=:]}"}
  COMPREPLY=()
  while IFS= read -r candidate; do
    if [ "$candidate" = @FILE ]; then
      compopt -o default 2>/dev/null
    elif [[ $candidate == "$typed"* ]]; then
      [[ $candidate != *: ]] || compopt -o nospace 2>/dev/null
      if [ -n "$quote" ]; then
        # Within quotes these would still be taken for code.
        [[ $candidate == *[\"\'\$\`\\!]* ]] || COMPREPLY+=("$candidate")
      else
        candidate=$(printf '%q' "${candidate#"$kept"}")
        COMPREPLY+=("${candidate//\\,/,}")
      fi
    fi
  done < <(_warptune_candidates "${words[@]}")
}

complete -F _warptune warptune
