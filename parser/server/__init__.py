"""The web server: a JSON API, UDPipe's REST API and a page."""
