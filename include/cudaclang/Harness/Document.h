//===- Document.h - A YAML document as a tree -----------------------------===//
//
// What a value in a launch file means depends on the kernel's signature, which
// is known only after compiling. So the text is kept, with its place.
//
//===----------------------------------------------------------------------===//

#ifndef CUDACLANG_HARNESS_DOCUMENT_H
#define CUDACLANG_HARNESS_DOCUMENT_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/Error.h"
#include <string>
#include <vector>

namespace cudaclang::harness {

constexpr size_t MaxDocumentBytes = 4 << 20;
constexpr unsigned MaxDocumentDepth = 32;
/// Counted after aliases have been expanded.
constexpr unsigned MaxDocumentNodes = 1 << 20;

struct Node {
  enum Category { Scalar, List, Map };

  Category Kind = Scalar;
  std::string Text;
  std::vector<Node> Items;
  /// Of an item in a Map.
  std::string Key;
  /// Like "launch.yaml:3:7".
  std::string Place;

  static Node scalar(llvm::StringRef Text, llvm::StringRef Place);

  const Node *find(llvm::StringRef Name) const;
  /// Adds \p Value to a Map, in place of what had that name.
  void set(llvm::StringRef Name, Node Value);
  /// The items of a List; anything else stands for a list of itself.
  llvm::ArrayRef<Node> asList() const {
    return Kind == List ? llvm::ArrayRef(Items) : llvm::ArrayRef(*this);
  }

  llvm::Error error(const llvm::Twine &Message) const;
  /// Fails unless this is a Map with no keys but \p Known.
  llvm::Error checkKeys(llvm::ArrayRef<llvm::StringRef> Known) const;

  /// Each of these leaves \p Result alone if the Map lacks \p Name.
  llvm::Error read(llvm::StringRef Name, std::string &Result) const;
  llvm::Error read(llvm::StringRef Name, uint64_t &Result) const;
  llvm::Error read(llvm::StringRef Name, double &Result) const;
  llvm::Error read(llvm::StringRef Name, bool &Result) const;
  llvm::Error read(llvm::StringRef Name,
                   llvm::SmallVectorImpl<uint64_t> &Result) const;
};

/// Parses one document; \p Name is what messages call it.
llvm::Expected<Node> parseDocument(llvm::StringRef Text, llvm::StringRef Name);

} // namespace cudaclang::harness

#endif // CUDACLANG_HARNESS_DOCUMENT_H
