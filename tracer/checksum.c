#include "checksum.h"

// Row n is for a byte that n more follow, so that four bytes can be looked up at once.
static uint32_t table[4][256];

void fill_crc_table(void) {
  for (uint32_t byte = 0; byte < 256; byte++) {
    uint32_t value = byte;
    for (int row = 0; row < 4; row++) {
      for (int bit = 0; bit < 8; bit++) value = (value >> 1) ^ (value & 1 ? 0xEDB88320 : 0);
      table[row][byte] = value;
    }
  }
}

uint32_t add_to_crc(uint32_t crc, const void *data, size_t size) {
  const uint8_t *at = data;
  for (; size >= 4; size -= 4, at += 4) {
    crc = table[3][(crc ^ at[0]) & 0xFF] ^ table[2][(crc >> 8 ^ at[1]) & 0xFF] ^
          table[1][(crc >> 16 ^ at[2]) & 0xFF] ^ table[0][crc >> 24 ^ at[3]];
  }
  for (; size > 0; size--) crc = table[0][(crc ^ *at++) & 0xFF] ^ (crc >> 8);
  return crc;
}
