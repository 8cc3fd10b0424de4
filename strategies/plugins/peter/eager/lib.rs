plugin_api::export_peter_player!(strategies::peter::Eager, author = strategies::AUTHOR);
