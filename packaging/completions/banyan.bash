# shellcheck shell=bash
_banyan() {
  local candidate word words=()
  # Bash passes words as they were typed, with the backslashes that were offered below.
  for word in "${COMP_WORDS[@]:1:COMP_CWORD}"; do
    # shellcheck disable=SC2162
    IFS= read word <<<"$word"
    words+=("$word")
  done
  COMPREPLY=()
  while IFS= read -r candidate; do
    COMPREPLY+=("$(printf %q "$candidate")")
  done < <(banyan --complete "${words[@]}" 2>/dev/null)
}
complete -o default -F _banyan banyan
