//! Connect Four: drop a counter into one of seven columns, and get four in a line.

use plugin_api::custom::{Game, List, Moves, Options};
use plugin_api::{Rng, export_game, view};

const COLUMNS: usize = 7;
const ROWS: usize = 6;

view! {
    struct View {
        cells: List<i32, { ROWS * COLUMNS }>,
    }
}

#[derive(Clone, PartialEq, Eq, Hash)]
struct ConnectFour {
    /// The seat whose counter is in each cell, by row from the bottom and then by column.
    cells: [[Option<u8>; COLUMNS]; ROWS],
    counters: usize,
    winner: Option<usize>,
}

impl ConnectFour {
    /// How many counters like the one in this cell follow it, in steps of so many rows and columns.
    fn run(&self, row: usize, column: usize, [up, right]: [isize; 2]) -> usize {
        let cell = |steps: isize| {
            self.cells
                .get(row.checked_add_signed(steps * up)?)?
                .get(column.checked_add_signed(steps * right)?)
        };
        (1..).take_while(|&steps| cell(steps) == Some(&self.cells[row][column])).count()
    }
}

impl Game for ConnectFour {
    type View = View;
    const SEATS: usize = 2;
    const SCORE_RANGE: (f64, f64) = (0.0, 1.0);
    const MOST_MOVES: usize = COLUMNS;
    const HAS_SECRETS: bool = false;
    const ABOUT: &'static str = "A move is a column, from 0 at the left to 6. Four in a line win.
        cells has six rows of seven, from the bottom: 1 for your counter, -1 for the other's, and 0 for none.";

    fn new(_rng: &mut Rng, _options: &Options) -> Self {
        Self { cells: Default::default(), counters: 0, winner: None }
    }

    fn to_move(&self) -> Vec<usize> {
        if self.winner.is_none() && self.counters < ROWS * COLUMNS { vec![self.counters % 2] } else { vec![] }
    }

    fn view(&self, seat: usize) -> View {
        let seen = |cell: Option<u8>| cell.map_or(0, |owner| if usize::from(owner) == seat { 1 } else { -1 });
        View { cells: List::of(self.cells.map(|row| row.map(seen)).as_flattened()) }
    }

    fn legal_moves(&self, _seat: usize) -> Vec<i32> {
        (0..COLUMNS as i32).filter(|&column| self.cells[ROWS - 1][column as usize].is_none()).collect()
    }

    fn play(&mut self, moves: &Moves, _rng: &mut Rng) {
        let (seat, column) = moves.only();
        let column = column as usize;
        let row = self.cells.iter().take_while(|row| row[column].is_some()).count();
        self.cells[row][column] = Some(seat as u8);
        self.counters += 1;
        let is_line = |[up, right]: [isize; 2]| {
            self.run(row, column, [up, right]) + self.run(row, column, [-up, -right]) >= 3
        };
        self.winner = [[0, 1], [1, 0], [1, 1], [1, -1]].into_iter().any(is_line).then_some(seat);
    }

    fn scores(&self) -> Vec<f64> {
        (0..2).map(|seat| self.winner.map_or(0.5, |winner| f64::from(winner == seat))).collect()
    }

    fn sentence(&self) -> String {
        self.winner.map_or(String::new(), |winner| format!("@{winner} has four in a line."))
    }

    fn picture(&self) -> String {
        let cell = |cell: Option<u8>| cell.map_or("·".into(), |seat| format!("@{seat}"));
        let rows = self.cells.iter().rev().map(|row| row.map(cell).join(" ") + "\n");
        rows.collect::<String>() + "0 1 2 3 4 5 6"
    }
}

export_game!(ConnectFour);

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use super::*;

    fn after(game: &ConnectFour, column: i32) -> ConnectFour {
        let mut next = game.clone();
        next.play(&Moves::of(&[(game.to_move()[0], column)]), &mut Rng::new(0));
        next
    }

    fn start() -> ConnectFour {
        ConnectFour::new(&mut Rng::new(0), &Options::of::<ConnectFour>())
    }

    /// They are sequence A212693 of the OEIS.
    #[test]
    fn the_numbers_of_positions_are_the_known_ones() {
        let mut positions = HashSet::from([start()]);
        for known in [7, 49, 238, 1_120, 4_263, 16_422, 54_859, 184_275] {
            let open = positions.iter().filter(|game| !game.to_move().is_empty());
            positions = open
                .flat_map(|game| game.legal_moves(0).into_iter().map(|column| after(game, column)))
                .collect();
            assert_eq!(positions.len(), known);
        }
    }

    /// No diagonal fits in the first eight moves.
    #[test]
    fn either_diagonal_wins() {
        let rising = [0, 1, 1, 2, 2, 3, 2, 3, 3, 6, 3];
        for columns in [rising, rising.map(|column| 6 - column)] {
            let game = columns.into_iter().fold(start(), |game, column| after(&game, column));
            assert_eq!((game.to_move(), game.scores()), (vec![], vec![1.0, 0.0]));
        }
    }
}
