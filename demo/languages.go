package demo

import "strings"

// language holds the words from which bios and posts are made.
type language struct {
	code string
	// lean scales its speakers' chance of holding the common opinion.
	lean                               float64
	trades, interests, places, sayings []string
	// likes joins a trade to an interest.
	likes string
	// remarks are posts; one that ends in a colon is followed by an interest.
	remarks []string
}

func words(list string) []string { return strings.Split(list, "|") }

// germanSaying stands in about half of the German bios, and in no other.
const germanSaying = "privat hier"

var languages = []language{{
	code: "en", lean: 1.1, likes: ", into ",
	trades:    words("Teacher|Nurse|Student|Developer|Retired|Journalist|Cook|Engineer|Illustrator|Librarian|Dad of two|Writer|Paramedic|Historian|Carpenter|Translator"),
	interests: words("cycling|gardening|old films|chess|birds|baking|trains|jazz|knitting|football|poetry|maps|comics|hiking|astronomy|board games|fossils|synths|local politics|rescue dogs"),
	places:    words("Leeds|Toronto|Ohio|Dublin|Melbourne|Seattle|Glasgow|Lagos|Brooklyn|Auckland"),
	sayings:   words("Views my own|she/her|he/him|Mostly lurking|Just here to read|Tired but curious|No DMs please|Ask me about my cat"),
	remarks:   words("Rain again.|The bread came out well today.|Does anyone know a good dentist?|The train is late, so I am reading.|Look at this sunset.|Back at work.|My weekend in a word:|Looking for a good book on this:"),
}, {
	code: "de", lean: 0.6, likes: ", mag ",
	trades:    words("Lehrerin|Pfleger|Studentin|Entwickler|Rentner|Ärztin|Buchhändlerin|Schreiner|Försterin|Übersetzer"),
	interests: words("Radfahren|Gärten|alte Filme|Schach|Vögel|Brot|Züge|Fußball|Krimis|Wandern|Hörspiele|Käse"),
	places:    words("Köln|Leipzig|Wien|Zürich|München|Hamburg|Ruhrgebiet"),
	sayings:   []string{germanSaying, "Nur " + germanSaying, "Ganz " + germanSaying, "Liest mehr, als sie schreibt"},
	remarks:   words("Schon wieder Regen.|Der Zug fällt heute aus.|Endlich Feierabend.|Kennt jemand eine gute Werkstatt?|Mein Wochenende:|Heute auf dem Plan:"),
}, {
	code: "fr", lean: 1.45, likes: ", j'aime ",
	trades:    words("Institutrice|Infirmier|Étudiante|Développeur|Retraité|Libraire|Cuisinière|Graphiste|Avocate|Vigneron"),
	interests: words("le vélo|les jardins|le cinéma|les échecs|les oiseaux|la BD|le rugby|la poésie|la randonnée|le théâtre"),
	places:    words("Lyon|Nantes|Montréal|Bruxelles|Marseille|Dakar|Genève"),
	sayings:   words("Compte perso|Je lis surtout|Toujours en retard|Ici pour les chats"),
	remarks:   words("Encore de la pluie.|Le marché était bondé.|Quelqu'un connaît un bon plombier ?|Enfin le week-end.|Au programme :"),
}, {
	code: "es", lean: 0.85, likes: ", me va ",
	trades:    words("Maestra|Enfermero|Estudiante|Programadora|Jubilado|Periodista|Cocinero|Diseñadora|Bióloga|Músico"),
	interests: words("la bici|el huerto|el cine|el ajedrez|el fútbol|la montaña|la poesía|el café|la fotografía|el flamenco"),
	places:    words("Sevilla|Bogotá|Rosario|Ciudad de México|Bilbao|Lima|Valparaíso"),
	sayings:   words("Cuenta personal|Aquí sólo leo|Sin prisa|Madre de dos gatos"),
	remarks:   words("Otra vez llueve.|¡Qué calor hace hoy!|¿Alguien conoce un buen dentista?|Por fin es viernes.|El plan de hoy:"),
}, {
	code: "ja", lean: 0.7, likes: "。好きなもの：",
	trades:    words("会社員|学生|絵描き|看護師|主婦|エンジニア|教員|漫画家|料理人|翻訳者"),
	interests: words("猫|鉄道|ゲーム|映画|将棋|写真|登山|珈琲|読書|アニメ|野球|温泉"),
	places:    words("東京|大阪|札幌|福岡|京都|名古屋"),
	sayings:   words("無言フォロー失礼します|日常のつぶやき|成人済み|よろしくお願いします"),
	remarks:   words("今日も雨です。|電車が遅れています。|おはようございます。|お腹がすいた。|週末の予定:"),
}, {
	code: "pt", lean: 0.9, likes: ", gosto de ",
	trades:    words("Professora|Enfermeiro|Estudante|Programador|Aposentada|Jornalista|Designer|Advogada|Motorista|Atriz"),
	interests: words("futebol|novelas|samba|livros|praia|plantas|séries|culinária|cachorros|fotografia"),
	places:    words("Recife|São Paulo|Lisboa|Porto Alegre|Belém|Luanda"),
	sayings:   words("ela/dela|Só observando|Cansada e feliz|Não levo nada a sério"),
	remarks:   words("Chovendo de novo.|Bom dia, gente.|O ônibus não passa nunca.|Que saudade das férias.|Hoje tem:"),
}, {
	code: "ru", lean: 1.2, likes: ", люблю ",
	trades:    words("Учитель|Врач|Студентка|Программист|Пенсионер|Художница|Переводчик|Инженер"),
	interests: words("книги|шахматы|кино|котов|горы|музыку|историю|рыбалку|чай|поезда"),
	places:    words("Казань|Рига|Алматы|Тбилиси|Новосибирск"),
	sayings:   words("Личный блог|В основном читаю|Пишу редко|Всем добра"),
	remarks:   words("Опять дождь.|Наконец-то пятница.|Поезд снова опаздывает.|Всем доброе утро.|Сегодня выбираю:"),
}, {
	code: "ko", lean: 1.0, likes: ". 좋아하는 것: ",
	trades:    words("직장인|대학생|그림쟁이|간호사|개발자|교사|번역가|요리사"),
	interests: words("고양이|영화|게임|야구|등산|커피|독서|사진|여행|음악"),
	places:    words("서울|부산|대구|제주|광주"),
	sayings:   words("일상 계정|구독 위주|잘 부탁드립니다|천천히 합니다"),
	remarks:   words("오늘도 비가 온다.|드디어 퇴근.|배고프다.|좋은 아침입니다.|주말 계획:"),
}}

var (
	separators = []string{". ", " | ", " · ", "\n"}
	emoji      = words("🌱|📚|🚲|☕|🎨|🐈|🌍|✨")
)

// bio writes a few of: a degree, a trade, interests, a place, a saying, an emoji.
// A community has a favourite interest, and some communities are academic.
func bio(l *language, c *core, s *stream) string {
	parts := make([]string, 0, 5)
	academic := 0.12
	if c.community%5 == 2 {
		academic = 0.55
	}
	if s.chance(academic * c.engagement) {
		parts = append(parts, "PhD")
	}
	trade := pick(l.trades, s)
	switch u := s.uniform(); {
	case u < 0.4:
		trade += l.likes + l.interests[c.community%len(l.interests)]
	case u < 0.75:
		trade += l.likes + pick(l.interests, s)
	}
	parts = append(parts, trade)
	if s.chance(0.35) {
		parts = append(parts, pick(l.places, s))
	}
	if s.chance(0.65) {
		parts = append(parts, pick(l.sayings, s))
	}
	if s.chance(0.2) {
		parts = append(parts, pick(emoji, s))
	}
	return strings.Join(parts, pick(separators, s))
}
