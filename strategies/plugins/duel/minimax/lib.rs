plugin_api::export_duellist!(strategies::duel::Minimax, author = strategies::AUTHOR);
