mkdir -p out/lib/openmpi
cc -shared -fPIC -DNAME=mca_btl_smcuda_component component.c -o out/lib/libopen-pal.so.80
for name in accelerator_cuda rcache_gpusm rcache_rgpusm; do
    cc -shared -fPIC -DNAME=mca_${name}_component component.c -o out/lib/openmpi/mca_$name.so
done
