plugin_api::export_trueller!(strategies::truel::Bully, author = strategies::AUTHOR);
