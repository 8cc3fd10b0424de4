# shellcheck shell=bash
# Functions for the transcripts in this folder.

set -o pipefail

# refuses 'COMMAND' FLAG...: gives each flag a bad value, and prints the exit status and whether the message names the flag.
refuses() {
    local flag message values
    for flag in "${@:2}"; do
        case $flag in
            --range) values='--range x y' ;;
            *) values="$flag='['" ;;
        esac
        message=$(eval "$1 $values" 2>&1 >/dev/null)
        echo -n "$flag:$?"
        [[ $message == *"$flag"* ]] || echo -n '(unnamed)'
        echo -n ' '
    done
    echo
}

# statuses 'COMMAND' 'ARGUMENTS'...: prints the command's exit status with each list of arguments.
statuses() {
    local arguments
    for arguments in "${@:2}"; do
        eval "$1 $arguments" >/dev/null 2>&1
        echo "$? $arguments"
    done
}

# settings LINE...: writes class/arena.toml.
settings() {
    printf '%s\n' "$@" >class/arena.toml
}

# Keeps only the numbers of a text, whose wording may change.
numbers() {
    grep -oE '[0-9]+([.,][0-9]+)*%?' | xargs
}

# serve COMMAND...: starts a server until the step ends, and sets URL to the address that it prints.
serve() {
    local first_line
    exec 3< <(exec "$@")
    server=$!
    trap 'kill "$server"' EXIT
    read -r first_line <&3 || exit
    URL=http://${first_line#*http://}
}

# request METHOD PATH [HOST]: prints the whole reply of the server on $PORT.
request() {
    exec 4<>"/dev/tcp/127.0.0.1/$PORT" || exit
    printf '%s %s HTTP/1.1\r\nHost: %s\r\nContent-Length: 0\r\nConnection: close\r\n\r\n' "$1" "$2" "${3:-localhost}" >&4
    cat <&4
}

# page_with TEXT PATH: waits until the page has the text, and prints it.
page_with() {
    local page
    while page=$(request GET "$2") && ((SECONDS < 180)); do
        [[ $page == *"$1"* ]] && echo "$page" && return
        sleep 0.05
    done
    return 1
}

# Takes a seat in the room that `serve` started, and prints the path of its page.
take_a_seat() {
    request POST "/${URL#http://*/}join" | tail -n 1
}

# A state of Maze with two rows, four columns and two players.
maze_state() {
    cat <<'STATE'
{"board": {"connectors": [["┌", "─", "┐", "│"], ["│", "┼", "─", "┤"]],
           "treasures": [[["ruby", "beryl"], ["ruby", "garnet"], ["ruby", "jasper"], ["ruby", "spinel"]],
                         [["zircon", "beryl"], ["zircon", "garnet"], ["zircon", "jasper"], ["zircon", "zircon"]]]},
 "spare": {"tilekey": "└", "1-image": "emerald", "2-image": "diamond"},
 "plmt": [{"current": {"row#": 1, "column#": 1}, "home": {"row#": 1, "column#": 1}, "goto": {"row#": 1, "column#": 3}, "color": "red"},
          {"current": {"row#": 0, "column#": 0}, "home": {"row#": 1, "column#": 3}, "goto": {"row#": 1, "column#": 1}, "color": "blue"}],
 "last": [0, "RIGHT"]}
STATE
}
