if [[ "${gpu:-none}" == cuda ]]; then cuda=ON; else cuda=OFF; fi
echo "CUDA: $cuda"
