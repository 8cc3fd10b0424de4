plugin_api::export_peter_player!(strategies::peter::Random, author = strategies::AUTHOR);
