cargo install --no-track --root "$PREFIX" --path .
