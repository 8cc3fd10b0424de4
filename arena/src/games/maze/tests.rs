//! Property tests of Maze's slides, views and shipped strategies.

use plugin_api::Rng;
use plugin_api::abi::maze::MazeFields;
use plugin_api::maze::{Board, Choice, Coordinate, MazePlayer, MazeState, Rotation, Tile};
use proptest::prelude::*;
use strategies::maze::{Euclid, Riemann, Scout};

use super::{Maze, Race, START, options};
use crate::games::{Game, Options};

/// Any size from 2×4 to 12×12, with the avatars anywhere.
fn any_state() -> impl Strategy<Value = (MazeState, Rng)> {
    (2..13usize, 4..13usize, any::<u64>()).prop_map(|(rows, columns, seed)| {
        let options = [("board".into(), format!("{rows}x{columns}")), ("players".into(), "2".into())];
        let mut state = options::configure(&options.into()).unwrap().deal(0, Rng::new(seed));
        let mut rng = Rng::new(!seed);
        for player in &mut state.players {
            player.position = Coordinate::new(rng.below(rows), rng.below(columns));
        }
        state.last = rng.choose(state.board.slides());
        (state, rng)
    })
}

proptest! {
    #![proptest_config(crate::seeded_cases())]

    #[test]
    fn a_slide_keeps_every_tile_and_its_opposite_restores_the_board((state, mut rng) in any_state()) {
        let slide = rng.choose(state.board.slides()).unwrap();
        let rotation = Rotation::ALL[rng.below(4)];
        let sorted = |board: &Board, spare: Tile| {
            let mut tiles: Vec<String> = board.tiles().chain([spare]).map(|tile| tile.to_string()).collect();
            tiles.sort();
            tiles
        };
        let after = state.after_slide(slide, rotation);
        let turned = state.board.spare().rotated(rotation);
        prop_assert_eq!(sorted(&after.board, after.board.spare()), sorted(&state.board, turned));
        let back = after.after_slide(slide.opposite(), Rotation::None);
        prop_assert!(back.board.tiles().eq(state.board.tiles()) && back.board.spare() == turned);
        prop_assert_eq!(back.players, state.players);
    }

    #[test]
    fn the_shipped_strategies_never_make_an_illegal_move((mut state, mut rng) in any_state()) {
        let players: [&mut dyn MazePlayer; 3] = [&mut Riemann::default(), &mut Euclid::default(), &mut Scout::default()];
        for player in players {
            player.setup(Some(&state), Coordinate::new(rng.below(14), rng.below(14)));
            for _ in 0..4 {
                let choice = player.take_turn(&state, &mut rng);
                prop_assert_eq!(choice == Choice::Pass, state.moves().all(|option| option.destinations.is_empty()));
                prop_assert_eq!(state.play(choice), Ok(()));
            }
        }
    }

    #[test]
    fn a_view_holds_the_state_and_only_its_own_goal((state, _) in any_state()) {
        let game = Maze { rows: state.board.rows(), columns: state.board.columns(), ..options::configure(&Options::from([("players".into(), "2".into())])).unwrap() };
        let view_with = |others: Coordinate| {
            let mut playing = game.start(&state, Rng::new(0));
            playing.race = Race::new(state.clone(), &[Coordinate::new(1, 1), others], [others].into());
            let mut view = vec![0; game.view_size()];
            game.view(&playing, START, 0, &mut view);
            view
        };
        let view = view_with(Coordinate::new(1, 3));
        prop_assert_eq!(&view, &view_with(Coordinate::new(1, 1)));
        let (head, tiles) = view.split_at(size_of::<MazeFields>());
        prop_assert_eq!(bytemuck::pod_read_unaligned::<MazeFields>(head).state(tiles), state);
    }
}
