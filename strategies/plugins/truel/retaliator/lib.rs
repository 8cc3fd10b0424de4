plugin_api::export_trueller!(strategies::truel::Retaliator, author = strategies::AUTHOR);
