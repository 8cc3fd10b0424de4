plugin_api::export_trueller!(strategies::truel::Gardner, author = strategies::AUTHOR);
