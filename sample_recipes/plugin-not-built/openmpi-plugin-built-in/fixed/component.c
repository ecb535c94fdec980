/* A stand-in for one component; NAME is its symbol. */
int NAME;
const char driver[] = "libcuda.so.1";
