plugin_api::export_trueller!(strategies::truel::Crazy, author = strategies::AUTHOR);
