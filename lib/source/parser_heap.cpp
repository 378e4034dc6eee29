#include "lib/source/parser_heap.h"

#include <algorithm>
#include <bit>
#include <cstring>
#include <new>
#include <utility>

namespace testsift {
namespace {

// Sizes rise by steps as far as nodes go, and then double.
constexpr size_t size_step = 16;
constexpr size_t largest_stepped = 256;

thread_local ParserHeap* heap_in_use = nullptr;

}  // namespace

// Precedes the memory that it describes.
struct alignas(std::max_align_t) ParserHeap::Block {
  Block** free_list;  // Where it goes back to. Null if it is of no heap.
  union {
    size_t size;
    Block* next_free;
  };
};

ParserHeap::Use::Use(ParserHeap& heap) {
  heap_in_use = &heap;
}

ParserHeap::Use::~Use() {
  heap_in_use = nullptr;
}

ParserHeap::Block* ParserHeap::take_block(size_t size) {
  charge(static_cast<int64_t>(size));
  check_budget();
  const bool is_stepped = size <= largest_stepped;
  const size_t rounded =
      is_stepped ? (size + size_step - 1) / size_step * size_step : std::bit_ceil(size);
  Block*& first_free =
      free_lists_[is_stepped ? rounded / size_step
                             : largest_stepped / size_step + std::countr_zero(rounded)];
  if (first_free != nullptr) return std::exchange(first_free, first_free->next_free);
  return new (memory_.allocate(sizeof(Block) + rounded)) Block{&first_free};
}

void* ParserHeap::allocate(size_t size) {
  Block* block = heap_in_use != nullptr ? heap_in_use->take_block(size)
                                        : new (operator new(sizeof(Block) + size)) Block{};
  block->size = size;
  return block + 1;
}

void* ParserHeap::resize(void* memory, size_t size) {
  void* moved = allocate(size);
  if (memory != nullptr) {
    std::memcpy(moved, memory, std::min(size, (static_cast<Block*>(memory) - 1)->size));
  }
  release(memory);
  return moved;
}

void ParserHeap::release(void* memory) {
  if (memory == nullptr) return;
  Block* block = static_cast<Block*>(memory) - 1;
  if (block->free_list == nullptr) return operator delete(block);
  block->next_free = std::exchange(*block->free_list, block);
}

}  // namespace testsift

// cmake/Grammars.cmake has tree-sitter and its scanners call these in place of the C library's.
extern "C" {
void* parser_malloc(size_t size) {
  return testsift::ParserHeap::allocate(size);
}

void* parser_calloc(size_t count, size_t size) {
  return std::memset(parser_malloc(count * size), 0, count * size);
}

void* parser_realloc(void* memory, size_t size) {
  return testsift::ParserHeap::resize(memory, size);
}

void parser_free(void* memory) {
  testsift::ParserHeap::release(memory);
}
}
