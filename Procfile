release: python -m cijie migrate
web: python -m cijie serve --host ${CIJIE_HOST:-0.0.0.0} --port $PORT --sign-in
