# shellcheck shell=bash
# Completion for hypersafe. It reads the words from --help, so it is never out of date.
_hypersafe() {
  local word=${COMP_WORDS[COMP_CWORD]} help words
  if ((COMP_CWORD == 1)); then
    words="--help --version $("$1" --help | sed -n 's/^  \([a-z]\+\) .*/\1/p')"
  else
    help=$("$1" "${COMP_WORDS[1]}" --help 2>/dev/null)
    words=$(awk -v option="$3" '$1 == option && $2 ~ /\|/ { gsub(/\|/, " ", $2); print $2 }' <<<"$help")
    [[ $word != -* ]] || words=$(grep -o -- '--[a-z][a-z-]*' <<<"$help" | sort -u)
  fi
  mapfile -t COMPREPLY < <(compgen -W "$words" -- "$word")
}
complete -o default -F _hypersafe hypersafe
