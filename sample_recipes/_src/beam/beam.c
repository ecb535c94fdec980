/* A toy library. Each macro is set by an option of ./configure. */

#ifdef BEAM_CUDA
int cuInit(unsigned flags);
#endif
#ifdef BEAM_CUDART
int cudaGetDeviceCount(int *count);
#endif
#ifdef BEAM_WAVE
int wave_height(void);
#endif
#ifdef BEAM_RANDOM
#include <sys/random.h>
#endif

#ifdef BEAM_GPU_ARCH
/* A fat binary with one empty kernel image, laid out as nvcc would. */
__attribute__((section(".nv_fatbin"), used, aligned(8))) static const unsigned fatbin[20] = {
    0xBA55ED50, 0x00100001, 64, 0, /* an entry: */ 2, 64, 0, 0, 0, 0, 0, BEAM_GPU_ARCH};
#endif

int beam_start(void) {
    int status = 0;
#ifdef BEAM_CUDA
    status += cuInit(0);
#endif
#ifdef BEAM_CUDART
    int count;
    status += cudaGetDeviceCount(&count);
#endif
#ifdef BEAM_WAVE
    status += wave_height();
#endif
#ifdef BEAM_RANDOM
    char seed;
    status += getrandom(&seed, 1, 0) != 1;
#endif
    return status;
}
