"""The routes of whoever runs the server: health, metrics, alerts and the codec."""
