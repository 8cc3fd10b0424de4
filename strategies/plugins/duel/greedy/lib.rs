plugin_api::export_duellist!(strategies::duel::Greedy, author = strategies::AUTHOR);
