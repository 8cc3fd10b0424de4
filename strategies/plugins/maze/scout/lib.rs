plugin_api::export_maze_player!(strategies::maze::Scout, author = strategies::AUTHOR);
