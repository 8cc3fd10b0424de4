plugin_api::export_maze_player!(strategies::maze::Euclid, author = strategies::AUTHOR);
