plugin_api::export_maze_player!(strategies::maze::Riemann, author = strategies::AUTHOR);
