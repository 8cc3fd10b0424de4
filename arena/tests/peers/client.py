"""A Maze client that shares no code with the arena: client.py PORT NAME.

It plays Euclid from the protocol's description, and checks that treasures travel with their tiles.
It sends its replies pretty-printed, in pieces, and with nothing between them.
"""

import codecs
import json
import socket
import sys
from collections.abc import Iterator
from typing import Any

Place = tuple[int, int]
Grid = dict[Place, str]

STEPS = {"UP": (-1, 0), "LEFT": (0, -1), "DOWN": (1, 0), "RIGHT": (0, 1)}
OPPOSITE = {"UP": "DOWN", "DOWN": "UP", "LEFT": "RIGHT", "RIGHT": "LEFT"}
OPEN = {"UP": "│└┘├┴┤┼", "DOWN": "│┐┌┬├┤┼", "LEFT": "─┐┘┬┴┤┼", "RIGHT": "─└┌┬├┴┼"}
TURNED = dict(zip("│─┐└┌┘┬├┴┤┼", "─│┌┘└┐├┴┤┬┼"))


def turned(connector: str, degrees: int) -> str:
    return turned(TURNED[connector], degrees - 90) if degrees else connector


def place_of(coordinate: dict[str, int]) -> Place:
    return coordinate["row#"], coordinate["column#"]


def reachable(grid: Grid, start: Place) -> set[Place]:
    found, waiting = {start}, [start]
    while waiting:
        here = waiting.pop()
        for side, (down, right) in STEPS.items():
            there = (here[0] + down, here[1] + right)
            if there in grid and there not in found and grid[here] in OPEN[side]:
                if grid[there] in OPEN[OPPOSITE[side]]:
                    found.add(there)
                    waiting.append(there)
    return found


def moves(state: Any) -> Iterator[tuple[Place, list[Any]]]:
    connectors = state["board"]["connectors"]
    rows, columns = len(connectors), len(connectors[0])
    slides = [(index, way) for index in range(0, rows, 2) for way in ("LEFT", "RIGHT")]
    slides += [(index, way) for index in range(0, columns, 2) for way in ("UP", "DOWN")]
    for index, way in slides:
        down, right = STEPS[way]

        def carried(place: Place) -> Place:
            is_on_line = place[0 if right else 1] == index
            return ((place[0] + down) % rows, (place[1] + right) % columns) if is_on_line else place

        edge = (0 if way in ("RIGHT", "DOWN") else -1) % (columns if right else rows)
        grid = {carried((r, c)): connectors[r][c] for r in range(rows) for c in range(columns)}
        start = carried(place_of(state["plmt"][0]["current"]))
        for degrees in (0, 90, 180, 270) if state["last"] != [index, OPPOSITE[way]] else ():
            grid[(index, edge) if right else (edge, index)] = turned(state["spare"]["tilekey"], degrees)
            for row, column in reachable(grid, start) - {start}:
                yield (row, column), [index, way, degrees, {"row#": row, "column#": column}]


def euclid(state: Any, goal: Place) -> Any:
    def remoteness(move: tuple[Place, list[Any]]) -> tuple[int, Place]:
        return (move[0][0] - goal[0]) ** 2 + (move[0][1] - goal[1]) ** 2, move[0]

    return min(moves(state), key=remoteness, default=((0, 0), "PASS"))[1]


def tiles(state: Any) -> dict[frozenset[str], frozenset[str]]:
    """Each treasure, with its tile's connector in all rotations."""
    board, spare = state["board"], state["spare"]
    pairs = list(zip(sum(board["treasures"], []), sum(board["connectors"], [])))
    pairs.append(([spare["1-image"], spare["2-image"]], spare["tilekey"]))
    return {frozenset(gems): frozenset(turned(tile, 90 * n) for n in range(4)) for gems, tile in pairs}


def values(server: socket.socket) -> Iterator[Any]:
    text, decoder = "", codecs.getincrementaldecoder("utf-8")()
    while data := server.recv(999):
        text += decoder.decode(data)
        try:
            value, end = json.JSONDecoder().raw_decode(text.lstrip())
        except json.JSONDecodeError:
            continue
        text = text.lstrip()[end:]
        yield value


def main() -> None:
    server = socket.create_connection(("127.0.0.1", int(sys.argv[1])))
    server.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    server.sendall(json.dumps(sys.argv[2]).encode())
    print("signed up", flush=True)
    goal, first_tiles = (0, 0), None
    for method, arguments in values(server):
        reply = "void"
        if method == "setup":
            goal, first_tiles = place_of(arguments[1]), first_tiles or tiles(arguments[0])
        elif method == "take-turn":
            assert tiles(arguments[0]) == first_tiles and "goto" not in json.dumps(arguments)
            reply = euclid(arguments[0], goal)
        else:
            print("won" if arguments[0] else "lost")
        for byte in json.dumps(reply, indent=1).encode():
            server.sendall(bytes([byte]))


main()
