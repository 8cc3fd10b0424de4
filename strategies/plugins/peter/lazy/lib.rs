plugin_api::export_peter_player!(strategies::peter::Lazy, author = strategies::AUTHOR);
