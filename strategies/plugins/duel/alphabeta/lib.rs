plugin_api::export_duellist!(strategies::duel::AlphaBeta, author = strategies::AUTHOR);
