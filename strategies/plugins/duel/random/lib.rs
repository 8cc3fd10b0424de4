plugin_api::export_duellist!(strategies::duel::Random, author = strategies::AUTHOR);
