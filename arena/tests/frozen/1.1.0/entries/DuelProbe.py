"""Each answer of the API goes into its choice. DuelProbe.java plays the same."""

from arena import Duellist, DuelStatus, Rng

AUTHOR = "A Student"


def mixed(state, *facts):
    for fact in facts:
        state = (state * 31 + int(fact)) % 1000003
    return state


def seen(game):
    state = mixed(0, game.depth(), game.branches(), game.level(), game.node(), game.is_attackers_turn(), *game.range())
    node = game.node()
    for _ in range(game.level(), game.depth()):
        node = game.child(node, game.branches() - 1)
    return mixed(state, game.leaf(node), game.leaves_read(), game.after(1).node())


class DuelProbe(Duellist):
    def enter_game(self, number: int, game: DuelStatus):
        self.state = mixed(0, number, game.depth(), seen(DuelStatus(branches=2, leaves=[3, 5, 2, 9])))

    def choose(self, game: DuelStatus, rng: Rng):
        self.state = mixed(self.state, seen(game), rng.random() * 1000)
        return self.state % game.branches()
