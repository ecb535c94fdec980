bash ../../../_src/gpu_code.sh old/lib/libbeam.so 75
bash ../../../_src/gpu_code.sh new/lib/libbeam.so 90
