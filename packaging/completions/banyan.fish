function __banyan_candidates
    set -l current (commandline -ct)
    banyan --complete (commandline -opc)[2..] "$current" 2>/dev/null
    or __fish_complete_path "$current"
end
complete -c banyan -f -a '(__banyan_candidates)'
