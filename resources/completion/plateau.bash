# shellcheck shell=bash
# Commands, flags and choices come from the program's own help, so they are never out of date.

_plateau_words() {
    local program=$1 command=$2 previous=$3 current=$4 choices
    if [[ -z $command ]]; then
        "$program" --help | sed -n 's/^  \([a-z]\+\) .*/\1/p'
    elif [[ $current == -* ]]; then
        "$program" "$command" --help | grep -oE '^  (-[a-z],)?--[a-z-]+' | grep -oE -- '--.*'
    elif [[ $previous == --* ]]; then
        choices=$("$program" "$command" --help | grep -oE -- "^  (-[a-z],)?$previous [a-z-]+(\|[a-z-]+)+") &&
            tr '|' '\n' <<<"${choices##* }"
    elif [[ $previous == run || $previous == check ]]; then
        "$program" list --builtins | sed '1d; s/ .*//'
    fi 2>/dev/null
}

_plateau() {
    local current=${COMP_WORDS[COMP_CWORD]} previous=${COMP_WORDS[COMP_CWORD - 1]} command='' word
    ((COMP_CWORD > 1)) && command=${COMP_WORDS[1]}
    COMPREPLY=()
    while read -r word; do
        [[ $word == "$current"* ]] && COMPREPLY+=("$word")
    done < <(_plateau_words "${COMP_WORDS[0]}" "$command" "$previous" "$current")
    if [[ $previous == run || $previous == check ]]; then
        compopt -o filenames 2>/dev/null
        mapfile -t -O "${#COMPREPLY[@]}" COMPREPLY < <(compgen -f -X '!*.toml' -- "$current"; compgen -f -X '!*.py' -- "$current")
    fi
    return 0
}

complete -o default -F _plateau plateau
