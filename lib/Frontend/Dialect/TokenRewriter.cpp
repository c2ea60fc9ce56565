//===- TokenRewriter.cpp - Spellings that nvcc reads and Clang does not ---===//

#include "TokenRewriter.h"
#include "Lowering.h"
#include "clang/Lex/Pragma.h"
#include "clang/Lex/Preprocessor.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

using namespace clang;
using namespace cudaclang::dialect;

/// Appends the tokens of \p Text, as if a macro at \p Where had made them.
static void appendText(Preprocessor &PP, SmallVectorImpl<Token> &Run,
                       const Twine &Text, SourceLocation Where) {
  std::string Spelling = Text.str();
  Token Whole;
  Whole.startToken();
  Whole.setKind(tok::raw_identifier);
  PP.CreateString(Spelling, Whole);
  const char *Begin = Whole.getRawIdentifier().data();
  Lexer Raw(Whole.getLocation(), PP.getLangOpts(), Begin, Begin,
            Begin + Spelling.size());
  for (Token Next; Raw.LexFromRawLexer(Next), Next.isNot(tok::eof);) {
    if (Next.is(tok::raw_identifier))
      PP.LookUpIdentifierInfo(Next);
    Next.setLocation(PP.getSourceManager().createExpansionLoc(
        Next.getLocation(), Where, Where, Next.getLength()));
    Run.push_back(Next);
  }
}

/// Makes \p Run the next tokens.
static void pushBack(Preprocessor &PP, ArrayRef<Token> Run) {
  if (Run.empty())
    return;
  auto Copy = std::make_unique<Token[]>(Run.size());
  for (auto [Index, Next] : llvm::enumerate(Run)) {
    Copy[Index] = Next;
    Copy[Index].clearFlag(Token::IsReinjected);
  }
  PP.EnterTokenStream(std::move(Copy), Run.size(),
                      /*DisableMacroExpansion=*/true, /*IsReinject=*/false);
}

/// How a token changes the depth of brackets.
static int nesting(const Token &Next) {
  if (Next.isOneOf(tok::l_paren, tok::l_square, tok::l_brace))
    return 1;
  return Next.isOneOf(tok::r_paren, tok::r_square, tok::r_brace) ? -1 : 0;
}

static void warn(Preprocessor &PP, SourceLocation Where, StringRef Text) {
  DiagnosticsEngine &Diags = PP.getDiagnostics();
  if (!Diags.getIgnoreAllWarnings() &&
      !PP.getSourceManager().isInSystemHeader(Where))
    Diags.Report(Where, Diags.getCustomDiagID(DiagnosticsEngine::Warning, "%0"))
        << Text;
}

namespace {

/// Sets a flag, and ignores the pragma's arguments.
class FlagPragma : public PragmaHandler {
public:
  FlagPragma(StringRef Name, bool &Flag) : PragmaHandler(Name), Flag(Flag) {}
  void HandlePragma(Preprocessor &, PragmaIntroducer, Token &) override {
    Flag = true;
  }

private:
  bool &Flag;
};

} // namespace

TokenRewriter::TokenRewriter(Preprocessor &PP, Side Which)
    : PP(PP), Which(Which) {
  for (StringRef Name : {"nv_exec_check_disable", "hd_warning_disable"})
    PP.AddPragmaHandler(new FlagPragma(Name, ChecksDisabled));
  for (StringRef Name : {"nv_abi", "nv_diagnostic", "nv_diag_default",
                         "nv_diag_error", "nv_diag_once", "nv_diag_suppress",
                         "nv_diag_warning", "diag_default", "diag_suppress"})
    PP.AddPragmaHandler(new EmptyPragmaHandler(Name));
}

Token TokenRewriter::pull() {
  Token Next;
  Pulling = true;
  PP.Lex(Next);
  Pulling = false;
  if (Tentative)
    PP.ReplacePreviousCachedToken({});
  return Next;
}

/// Joins launch brackets that were written apart: `<< <1, 1>> >`.
void TokenRewriter::rewriteLaunch(Tokens &Run) {
  if (Run[0].is(tok::lessless)) {
    if (Token Next = pull(); Next.isNot(tok::less)) {
      Run.push_back(Next);
      return;
    }
    Run[0].setKind(tok::lesslessless);
  }
  // They close with the first `>>>`, in any pieces, that an argument list
  // follows.
  for (int Depth = 0; Depth >= 0;) {
    Token Next = pull();
    if (Depth == 0 && Next.is(tok::l_paren)) {
      size_t Pieces = Run.size() - 1, Length = 0;
      for (;
           Length < 3 && Run[Pieces].isOneOf(tok::greater, tok::greatergreater,
                                             tok::greatergreatergreater);
           --Pieces)
        Length += Run[Pieces].is(tok::greater)          ? 1
                  : Run[Pieces].is(tok::greatergreater) ? 2
                                                        : 3;
      if (Length == 3) {
        Run.truncate(Pieces + 2);
        Run.back().setKind(tok::greatergreatergreater);
        Depth = -2;
      }
    }
    Run.push_back(Next);
    Depth += nesting(Next);
    if (Next.is(tok::eof) || (Depth == 0 && Next.is(tok::semi)))
      return;
  }
}

/// Doubles each `%` that begins the name of a register, as in `%laneid`. One
/// letter before an operand is a modifier. \p Open carries a `%` over from the
/// literal before.
static std::string escapeRegisters(StringRef Literal, bool &Open) {
  size_t First = Literal.find('"') + 1;
  std::string Result(Literal.take_front(First));
  for (size_t I = First; I + 1 < Literal.size(); ++I) {
    char Here = Literal[I], After = Literal[I + 1];
    if (Open && (llvm::isAlpha(Here) || Here == '_') && !llvm::isDigit(After) &&
        After != '[')
      Result += '%';
    Open = Here == '%' && !Open;
    Result += Here;
  }
  return Result + '"';
}

void TokenRewriter::rewriteAssembly(Tokens &Run) {
  do
    Run.push_back(pull());
  while (Run.back().isOneOf(tok::kw_volatile, tok::kw_inline, tok::kw_goto));
  size_t Template = Run.size();
  for (int Depth = Run.back().is(tok::l_paren);
       Depth > 0 && Run.back().isNot(tok::eof); Depth += nesting(Run.back()))
    Run.push_back(pull());

  auto Respell = [&](Token &Literal, StringRef Text) {
    SourceLocation Where = Literal.getLocation();
    Literal.clearFlag(Token::NeedsCleaning);
    PP.CreateString(Text, Literal, Where, Where);
  };
  size_t Operands = Template;
  while (Operands < Run.size() && Run[Operands].is(tok::string_literal))
    ++Operands;
  // Without operands, the text is taken as it is.
  if (Operands == Run.size() ||
      !Run[Operands].isOneOf(tok::colon, tok::coloncolon))
    return;

  bool Open = false;
  for (size_t I = Template; I < Operands; ++I) {
    std::string Old = PP.getSpelling(Run[I]), New = escapeRegisters(Old, Open);
    if (New != Old)
      Respell(Run[I], New);
  }
  for (size_t I = Operands; I + 1 < Run.size(); ++I)
    if (Run[I].is(tok::string_literal) && Run[I + 1].is(tok::l_paren) &&
        PP.getSpelling(Run[I]) == "\"C\"")
      Respell(Run[I], ("\"" + TextConstraint + "\"").str());
}

/// Drops an unroll pragma that nvcc would ignore. On the host that is each one.
void TokenRewriter::rewriteUnroll(Tokens &Run) {
  while (Run[0].is(tok::annot_pragma_loop_hint)) {
    auto &Hint =
        *static_cast<PragmaLoopHintInfo *>(Run[0].getAnnotationValue());
    if (!Hint.PragmaName.getIdentifierInfo()->getName().ends_with("unroll"))
      return;
    SourceLocation Where = Hint.PragmaName.getLocation();
    ArrayRef<Token> Count =
        Hint.Toks.empty() ? Hint.Toks : Hint.Toks.drop_back();
    if (!Count.empty() && Count.back().is(tok::semi))
      Count = Count.drop_back();
    Token Next = pull();
    StringRef Problem;
    if (!Next.isOneOf(tok::kw_for, tok::kw_while, tok::kw_do))
      Problem = "it is not followed by a loop";
    else if (!Count.empty() && Count.size() <= 2 &&
             (Count[0].is(tok::minus) || PP.getSpelling(Count[0]) == "0"))
      Problem = "the count is not positive";

    if (Which == Side::Host || !Problem.empty()) {
      if (Which == Side::Device)
        warn(PP, Where, ("ignoring '#pragma unroll': " + Problem).str());
      Run[0] = Next;
      continue;
    }
    Run.push_back(Next);
    if (Count.empty())
      return;
    // The value may depend on a template's arguments; then it is too late to
    // drop the pragma, and the loop stays rolled.
    Tokens Guarded;
    for (StringRef Text : {"(__builtin_constant_p(", ") ? (",
                           ") - 1ull < __INT_MAX__ ? (int)("}) {
      appendText(PP, Guarded, Text, Where);
      Guarded.append(Count.begin(), Count.end());
    }
    appendText(PP, Guarded, ") : 1 : 1)", Where);
    Guarded.push_back(Hint.Toks.back());
    for (Token &Each : Guarded)
      Each.setFlag(Token::IsReinjected);
    Hint.Toks = ArrayRef(Guarded).copy(PP.getPreprocessorAllocator());
    return;
  }
}

void TokenRewriter::visit(Token &Next) {
  if (Pulling)
    return;
  tok::TokenKind Before = std::exchange(Previous, Next.getKind());
  void (TokenRewriter::*Rewrite)(Tokens &) = nullptr;
  switch (Next.getKind()) {
  case tok::lessless:
  case tok::lesslessless:
    if (Before != tok::kw_operator)
      Rewrite = &TokenRewriter::rewriteLaunch;
    break;
  case tok::kw_asm:
    if (Which == Side::Device)
      Rewrite = &TokenRewriter::rewriteAssembly;
    break;
  case tok::annot_pragma_loop_hint:
    Rewrite = &TokenRewriter::rewriteUnroll;
    break;
  case tok::semi:
  case tok::l_brace:
    ChecksDisabled = false;
    break;
  case tok::identifier:
    if (ChecksDisabled &&
        Next.getIdentifierInfo()->getName() == DeviceAttribute)
      Rewrite = &TokenRewriter::disableChecks;
    break;
  default:
    break;
  }
  if (!Rewrite)
    return;

  Tentative = PP.isBacktrackEnabled() && PP.IsPreviousCachedToken(Next);
  Tokens Run = {Next};
  (this->*Rewrite)(Run);
  Next = Run[0];
  if (Tentative)
    PP.ReplacePreviousCachedToken(Next);
  pushBack(PP, ArrayRef(Run).drop_front());
  // What took the place of a dropped pragma has not been visited.
  if (Rewrite == &TokenRewriter::rewriteUnroll &&
      Next.isNot(tok::annot_pragma_loop_hint))
    visit(Next);
}

void TokenRewriter::disableChecks(Tokens &Run) {
  Run[0].setIdentifierInfo(PP.getIdentifierInfo(UncheckedAttribute));
}

bool cudaclang::dialect::rewriteArrayInitializer(Preprocessor &PP,
                                                 StringRef Name,
                                                 const Token &Start) {
  bool Opened = Start.is(tok::l_brace);
  if (!Opened && !PP.LookAhead(0).isOneOf(tok::l_brace, tok::string_literal))
    return false;
  SourceLocation Where = PP.LookAhead(0).getLocation();
  SmallVector<Token> Values, Run;
  if (Opened)
    appendText(PP, Values, "{", Where);
  int Depth = Opened;
  do {
    if (PP.LookAhead(0).is(tok::eof))
      return false;
    PP.Lex(Values.emplace_back());
    Depth += nesting(Values.back());
  } while (Depth > 0 || PP.LookAhead(0).is(tok::string_literal));

  appendText(PP, Run,
             llvm::formatv("0{0}, *{1}{2} __attribute__((__unused__)) = ("
                           "__builtin_memset((void *){2}, 0, sizeof {2} * "
                           "__is_trivially_copyable(__typeof__(*{2}))),",
                           Opened ? "}" : "", ArrayHelperPrefix, Name),
             Where);
  bool AllZero = llvm::all_of(Values, [&](const Token &Next) {
    return Next.isOneOf(tok::l_brace, tok::r_brace, tok::comma) ||
           (Next.is(tok::numeric_constant) && PP.getSpelling(Next) == "0");
  });
  if (!AllZero) {
    bool IsText = Values[0].is(tok::string_literal);
    appendText(
        PP, Run,
        llvm::formatv("::__cudaclang::__fill({0}, (typename "
                      "::__cudaclang::__list<__typeof__(*{0})>::__type){1}",
                      Name, IsText ? "{" : ""),
        Where);
    Run.append(Values);
    appendText(PP, Run, IsText ? "})," : "),", Where);
  }
  appendText(PP, Run, "nullptr)", Where);
  pushBack(PP, Run);
  return true;
}
