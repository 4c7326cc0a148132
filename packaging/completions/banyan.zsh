#compdef banyan
local -a candidates
candidates=(${(f)"$(banyan --complete "${(@Q)words[2,CURRENT]}" 2>/dev/null)"})
if (( $#candidates )); then compadd -a candidates; else _files; fi
