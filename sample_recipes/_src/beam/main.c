int beam_start(void);

int main(void) { return beam_start(); }
