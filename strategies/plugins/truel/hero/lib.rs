plugin_api::export_trueller!(strategies::truel::Hero, author = strategies::AUTHOR);
