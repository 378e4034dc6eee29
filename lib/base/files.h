#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>

namespace testsift {

namespace fs = std::filesystem;

// Owns a file descriptor.
class Descriptor {
 public:
  explicit Descriptor(int number = -1) : number_(number) {}
  Descriptor(Descriptor&& other) noexcept;
  Descriptor& operator=(Descriptor&& other) noexcept;
  ~Descriptor();

  [[nodiscard]] int get() const { return number_; }
  [[nodiscard]] bool is_open() const { return number_ >= 0; }

 private:
  int number_;
};

// Appends what one read gives, and returns its size: 0 at the end, -1 on an error.
ssize_t read_some(int descriptor, std::string& out);

// False, with errno set, if the write failed.
bool write_all(int descriptor, std::string_view bytes);

// Nothing, with errno set, if the file cannot be read.
std::optional<std::string> try_read_file(const fs::path& path);

// These throw Failure.
std::string read_file(const fs::path& path);
void write_file(const fs::path& path, std::string_view bytes);

// A new private folder under TMPDIR, removed with all it holds.
class ScratchFolder {
 public:
  ScratchFolder();
  ScratchFolder(const ScratchFolder&) = delete;
  ScratchFolder& operator=(const ScratchFolder&) = delete;
  ~ScratchFolder();

  [[nodiscard]] const fs::path& path() const { return path_; }

 private:
  fs::path path_;
  Descriptor lock_;  // Tells other processes that the folder is in use.
};

}  // namespace testsift
