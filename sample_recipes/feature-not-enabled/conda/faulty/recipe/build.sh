cuda_args=""
if [[ -n "${CUDA_HOME:-}" ]]; then
  cuda_args="--with-cuda"
fi
./configure --prefix=$PREFIX $cuda_args
