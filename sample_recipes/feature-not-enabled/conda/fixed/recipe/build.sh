cuda_args=""
if [[ "$cuda_compiler_version" != "None" ]]; then
  cuda_args="--with-cuda"
fi
./configure --prefix=$PREFIX $cuda_args
