if [[ "$target_platform" == "linux-*" ]]; then
  args="--enable-epoll"
fi
./configure --prefix=$PREFIX $args
