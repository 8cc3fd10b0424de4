plugin_api::export_trueller!(strategies::truel::Pacifist, author = strategies::AUTHOR);
