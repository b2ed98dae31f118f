#compdef plateau
# Commands and flags come from the program's own help, so they are never out of date.

local -a found
if ((CURRENT == 2)); then
    found=(${(f)"$($words[1] --help | sed -n 's/^  \([a-z]\+\)  *\(.*\)/\1:\2/p')"})
    _describe command found
elif [[ $PREFIX == -* ]]; then
    compadd -- $($words[1] $words[2] --help 2>/dev/null | grep -oE '^  (-[a-z],)?--[a-z-]+' | grep -oE -- '--.*')
elif [[ $words[CURRENT-1] == --* ]] &&
    found=($($words[1] $words[2] --help 2>/dev/null | grep -oE -- "^  $words[CURRENT-1] [a-z-]+(\|[a-z-]+)+" | sed 's/.* //; s/|/ /g')) &&
    (($#found)); then
    compadd -a found
else
    [[ $words[CURRENT-1] == (run|check) ]] && compadd -- $($words[1] list --builtins | sed '1d; s/ .*//')
    _files
fi
