plugin_api::export_peter_player!(strategies::peter::Reader, author = strategies::AUTHOR);
